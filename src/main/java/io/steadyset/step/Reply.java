package io.steadyset.step;

/**
 * How a call to a pod has ended.
 *
 * @param outcome in our own words, since an answer may hold anything
 */
public record Reply(boolean success, String outcome) {}
