package io.steadyset.plan;

import java.util.List;
import java.util.stream.Collectors;

/** Lists of names in messages. */
public final class Names {
    private static final int SHOWN = 5;

    private Names() {}

    public static String few(List<String> names) {
        int more = names.size() - SHOWN;
        return names.stream().limit(SHOWN).collect(Collectors.joining(", "))
                + (more > 0 ? " and " + more + " more" : "");
    }
}
