/**
 * Additions of mlstrat-weka to liblinear 2.44. They stand in its package because its Newton solver
 * and objective functions are visible nowhere else.
 */
package de.bwaldvogel.liblinear;
