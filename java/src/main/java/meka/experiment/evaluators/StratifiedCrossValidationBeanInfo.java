package meka.experiment.evaluators;

import mlstrat.internal.SplitOptionsInfo;

/** Adds the shared options to the dialog. */
public final class StratifiedCrossValidationBeanInfo extends SplitOptionsInfo {}
