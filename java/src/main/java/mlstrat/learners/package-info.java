/**
 * Five learners that Mulan lacks. Each is reconstructed from a description of its idea, and says
 * what we chose. Saved models hold these classes, so their names and fields must stay.
 */
package mlstrat.learners;
