package mlstrat;

/**
 * Python could not be run, or gave no usable answer. The message says what to do. Faults in the
 * data or the options are reported as {@link IllegalArgumentException} instead.
 */
public final class SplitException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The cause may be null. */
  public SplitException(String message, Throwable cause) {
    super(message, cause);
  }
}
