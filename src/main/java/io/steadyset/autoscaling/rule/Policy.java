package io.steadyset.autoscaling.rule;

import io.steadyset.api.AutoscalerSpec;
import io.steadyset.api.Options;
import io.steadyset.model.Size;
import java.math.BigDecimal;
import java.time.Duration;

/** A VolumeAutoscaler's spec, less what it selects. The CRD's schema has checked it, and filled in the defaults. */
public record Policy(
        Size maxSize, int usedPercent, Duration horizon, int growPercent, Duration cooldown, boolean grows) {
    private static final BigDecimal SMALLEST_STEP = BigDecimal.valueOf(1L << 30);

    public static Policy of(AutoscalerSpec spec) {
        return new Policy(
                Size.of(spec.maxSize()),
                spec.usedPercent(),
                Options.duration(spec.horizon()),
                spec.growPercent(),
                Options.duration(spec.cooldown()),
                spec.mode() == AutoscalerSpec.Mode.Grow);
    }

    /** The size at which this many bytes are just {@code usedPercent}. */
    Size toHold(double bytes) {
        return Size.gibibytes(BigDecimal.valueOf(bytes * 100 / usedPercent)).min(maxSize);
    }

    Size after(Size size, int factor) {
        BigDecimal step = size.amount()
                .multiply(BigDecimal.valueOf((long) growPercent * factor, 2))
                .max(SMALLEST_STEP);
        return Size.gibibytes(size.amount().add(step)).min(maxSize);
    }
}
