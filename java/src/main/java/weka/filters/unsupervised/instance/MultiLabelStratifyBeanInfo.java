package weka.filters.unsupervised.instance;

import mlstrat.internal.SplitOptionsInfo;

/** Adds the shared options to the dialog. */
public final class MultiLabelStratifyBeanInfo extends SplitOptionsInfo {}
