package io.steadyset.step;

/**
 * How a hook has ended.
 *
 * @param outcome in our own words, since an answer may hold anything
 * @param answered false if the hook said neither yes nor no
 */
public record Reply(boolean success, String outcome, boolean answered) {
    public Reply(boolean success, String outcome) {
        this(success, outcome, true);
    }

    public static Reply none(String outcome) {
        return new Reply(false, outcome, false);
    }
}
