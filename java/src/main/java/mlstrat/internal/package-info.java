/** What the Mulan, Weka and MEKA components share. Nothing here is public API. */
package mlstrat.internal;
