package weka.knowledgeflow.steps;

import mlstrat.internal.SplitOptionsInfo;

/** Adds the shared options to the dialog. */
public final class MultiLabelFoldMakerBeanInfo extends SplitOptionsInfo {}
