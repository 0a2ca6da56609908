package io.steadyset.model;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Names and other users' text in messages. */
public final class Names {
    private static final int SHOWN = 5;
    private static final int LONGEST_MESSAGE = 1000;

    private Names() {}

    public static String few(List<String> names) {
        int more = names.size() - SHOWN;
        return names.stream().limit(SHOWN).collect(Collectors.joining(", "))
                + (more > 0 ? " and " + more + " more" : "");
    }

    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** Such as 1.5 GiB. */
    public static String bytes(long amount) {
        int power = Math.min(5, (63 - Long.numberOfLeadingZeros(Math.max(1, amount))) / 10);
        return power == 0
                ? amount + " B"
                : String.format(Locale.ROOT, "%.1f %ciB", amount / Math.pow(1024, power), "KMGTP".charAt(power - 1));
    }

    /** Such as 45s, 12m or 3h. */
    public static String seconds(long amount) {
        return amount < 120
                ? amount + "s"
                : amount < 7200 ? Math.round(amount / 60.0) + "m" : Math.round(amount / 3600.0) + "h";
    }

    /** Messages quote users' text, and end up in terminals. */
    public static String printable(String message) {
        return shortened(message.replaceAll("[\\p{Cc}\\p{Cf}\\p{Cs}]", " "), LONGEST_MESSAGE);
    }

    public static String shortened(String text, int longest) {
        return text.codePointCount(0, text.length()) <= longest
                ? text
                : text.substring(0, text.offsetByCodePoints(0, longest - 1)) + "…";
    }

    /** Text as it goes into a URL. */
    public static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }
}
