package mlstrat.internal;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/**
 * A cell that names a part. Names compare as in Python's {@code part_column.py}, so that a column
 * gives the same part numbers on both sides.
 */
final class PartName implements Comparable<PartName> {
  private static final int PADDED_LENGTH = 20;

  /** What two spellings of one name have in common. */
  final String key;

  private final String text;
  private final Optional<BigDecimal> number;

  /** Training comes first, and testing last. */
  private final int role;

  /** Runs of other characters and of digits by turns, padded so that fold10 follows fold9. */
  private final String[] pieces;

  PartName(Object cell) {
    number = number(cell.toString().strip());
    text = number.map(BigDecimal::toPlainString).orElse(cell.toString().strip());
    String composed = Normalizer.normalize(text, Normalizer.Form.NFKC).strip();
    key = composed.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    role = key.startsWith("train") ? -1 : key.startsWith("test") ? 1 : 0;
    pieces =
        Arrays.stream(key.replaceAll("\\p{Nd}+", "\0$0\0").split("\0", -1))
            .map(piece -> "0".repeat(Math.max(0, PADDED_LENGTH - piece.length())) + piece)
            .toArray(String[]::new);
  }

  /** The number in a cell, which a spreadsheet may have saved as 1,00 or NumPy as 1.0e+00. */
  static Optional<BigDecimal> number(String cell) {
    try {
      BigDecimal number = new BigDecimal(cell.replaceFirst(",00?$", "")).stripTrailingZeros();
      // A name such as 12e45678 is no number.
      return Optional.of(number).filter(value -> Math.abs(value.scale()) < PADDED_LENGTH);
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  @Override
  public int compareTo(PartName other) {
    if (number.isPresent() && other.number.isPresent()) {
      return number.get().compareTo(other.number.get());
    }
    return role != other.role ? role - other.role : Arrays.compare(pieces, other.pieces);
  }

  @Override
  public String toString() {
    return text;
  }
}
