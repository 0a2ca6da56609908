package io.steadyset.api;

import io.quarkus.runtime.annotations.RegisterForReflection;

/**
 * A recreate whose new set passed the dry run and was then refused. Only another attempt shows whether that is over,
 * and each one deletes the set.
 *
 * @param changes a digest of what was to change
 */
@RegisterForReflection
public record RefusedRecreation(String changes, String cause, int attempts, String retryAt) {}
