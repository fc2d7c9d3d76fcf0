/**
 * Faster forms of Mulan's most compared learners, with the same predictions bit for bit.
 *
 * <p>The transformations share {@link mlstrat.bridge.fast.RowEncoder} and its solver, and the
 * neighbour methods share {@link mlstrat.bridge.fast.FastDistance}. The transformations need labels
 * that are declared {0,1} and have no missing values.
 */
package mlstrat.bridge.fast;
