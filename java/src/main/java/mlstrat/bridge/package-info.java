/**
 * What the Python package needs on the Java side to run Mulan. These classes are public only so
 * that Python and the other packages of this jar can reach them, and may change in any release.
 */
package mlstrat.bridge;
