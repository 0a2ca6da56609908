package io.steadyset.autoscaling.rule;

import io.steadyset.model.UsageTrace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * How fast a volume fills. A growth cannot be undone, so a rate has to be earned:
 *
 * <ol>
 *   <li>It is the lowest of a span's first half, its second half and its end, so neither one jump nor a burst that is over counts.
 *   <li>It is trusted for four times that span, so a short burst counts only on a volume that is nearly full.
 *   <li>After a drop, as by a compaction, only what exceeds the earlier peak counts.
 * </ol>
 */
final class FillRate {
    private static final long SHORTEST_SPAN = 20;
    private static final long SPANS_AHEAD = 4;
    /** In seconds. Prometheus repeats a value for as long as the kubelet keeps it. */
    private static final long END = 120;

    /** A step is paid for, so a rate sets it for no more than this many of its spans, or for {@link #LEAST_AHEAD}. */
    private static final long SPANS_BOUGHT = 6;

    private static final long LEAST_AHEAD = 600;

    /** @param span the seconds for which it has lasted */
    record Earned(double bytesASecond, long span) {
        /** The bytes that it adds in that time, as far as it can be expected to last, and in {@code reaction}. */
        double over(Duration time, Duration reaction) {
            return bytesASecond
                    * (Math.min(time.toSeconds(), Math.max(LEAST_AHEAD, SPANS_BOUGHT * span)) + reaction.toSeconds());
        }
    }

    private FillRate() {}

    /**
     * Each rate that has been earned, by the span that ends now.
     *
     * @param floor what is used up to this counts as a refill, and not as a rate
     */
    static List<Earned> of(List<UsageTrace.Point> trace, long available, long floor) {
        List<UsageTrace.Point> points = highestSoFar(trace, floor);
        List<Earned> earned = new ArrayList<>();
        int last = points.size() - 1;
        if (last < 2) return earned;
        UsageTrace.Point now = points.get(last);

        for (int first = last - 2; first >= 0; first--) {
            long span = now.second() - points.get(first).second();
            UsageTrace.Point middle = nearest(points.subList(first + 1, last), now.second() - span / 2);
            UsageTrace.Point recent = nearest(points.subList(first + 1, last), now.second() - Math.min(END, span / 2));
            double rate = Math.min(Math.min(slope(points.get(first), middle), slope(middle, now)), slope(recent, now));
            if (span >= SHORTEST_SPAN && rate > 0 && available / rate <= (double) (SPANS_AHEAD * span))
                earned.add(new Earned(rate, span));
        }
        return earned;
    }

    private static List<UsageTrace.Point> highestSoFar(List<UsageTrace.Point> points, long floor) {
        List<UsageTrace.Point> peaks = new ArrayList<>();
        long highest = floor;
        for (UsageTrace.Point point : points) {
            highest = Math.max(highest, point.used());
            peaks.add(new UsageTrace.Point(point.second(), highest));
        }
        return peaks;
    }

    private static UsageTrace.Point nearest(List<UsageTrace.Point> points, long second) {
        return Collections.min(points, Comparator.comparingLong(point -> Math.abs(point.second() - second)));
    }

    private static double slope(UsageTrace.Point from, UsageTrace.Point to) {
        return (double) (to.used() - from.used()) / (to.second() - from.second());
    }
}
