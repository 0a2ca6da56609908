package io.steadyset.step;

/**
 * How a drain call has ended.
 *
 * @param outcome in our own words, since an answer may hold anything
 */
public record Reply(boolean success, String outcome) {}
