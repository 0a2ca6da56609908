package io.steadyset.model;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** A Kubernetes quantity, compared by its exact amount: 1024Gi is 1Ti, and 6G is less than 6Gi. */
public record Size(String text, BigDecimal amount) {
    public static final Size ZERO = new Size("0", BigDecimal.ZERO);

    public static boolean isQuantity(String text) {
        return text.matches("[+-]?[0-9.]+([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?");
    }

    public static Size of(String text) {
        // The library's multipliers have 16 digits, which is exact up to Pi.
        if (text.endsWith("Ei"))
            return new Size(text, of(text.replace("Ei", "Pi")).amount.multiply(BigDecimal.valueOf(1024)));
        return new Size(text, new Quantity(text).getNumericalAmount());
    }

    public static Size of(JsonNode quantity) {
        return quantity.isMissingNode() ? ZERO : of(quantity.asText());
    }

    public boolean below(Size other) {
        return amount.compareTo(other.amount) < 0;
    }

    public boolean same(Size other) {
        return amount.compareTo(other.amount) == 0;
    }

    public Size max(Size other) {
        return below(other) ? other : this;
    }

    public Size min(Size other) {
        return other.below(this) ? other : this;
    }

    /** Whole bytes, and at most what a long holds. */
    public long bytes() {
        return amount.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
    }

    /** Rounded up to whole Gi. */
    public static Size gibibytes(BigDecimal bytes) {
        return of(bytes.divide(BigDecimal.valueOf(1L << 30), 0, RoundingMode.CEILING)
                        .toPlainString() + "Gi");
    }

    public Size plusOneByte() {
        return of(amount.setScale(0, RoundingMode.CEILING).add(BigDecimal.ONE).toPlainString());
    }

    @Override
    public String toString() {
        return text;
    }
}
