package io.steadyset.model;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Pods are named {@code <set>-<ordinal>} and claims {@code <template>-<set>-<ordinal>}. */
public final class Ordinals {
    private static final Pattern NUMBERED = Pattern.compile("(.+)-(0|[1-9][0-9]{0,9})");

    private Ordinals() {}

    /** The name without its ordinal, or the empty string if it has none. */
    public static String stem(String name) {
        Matcher numbered = NUMBERED.matcher(name);
        return numbered.matches() && Long.parseLong(numbered.group(2)) <= Integer.MAX_VALUE ? numbered.group(1) : "";
    }

    public static int of(String name) {
        return Integer.parseInt(name.substring(name.lastIndexOf('-') + 1));
    }

    /** Every set that a claim with this stem could belong to: {@code a-b-c} is a + b-c or a-b + c. */
    public static List<String> possibleSets(String claimStem) {
        return IntStream.range(0, claimStem.length())
                .filter(at -> claimStem.charAt(at) == '-')
                .mapToObj(at -> claimStem.substring(at + 1))
                .toList();
    }

    /** A revision is named after its set and a hash. */
    public static boolean isRevisionOf(String set, String revision) {
        return revision.matches(Pattern.quote(set) + "-[^-]+");
    }
}
