/**
 * What the Python package needs on the Java side to run Mulan and MEKA. These classes are public
 * only so that Python and our other packages can reach them.
 *
 * <p>Model files hold the learners among them in serialised form, so those keep their names, their
 * fields and their serialVersionUID. The rest may change in any release.
 */
package mlstrat.bridge;
