/** The Explorer's Multi-label tab. It gathers the settings, and Python does the work. */
package mlstrat.internal.tab;
