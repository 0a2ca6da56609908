package io.steadyset.set.plan;

import io.steadyset.model.Resource;

/** The mandate of one of our resources, which the engine can carry out. Each kind has an adapter that implements this. */
public interface ResourceMandate extends Mandate {
    /** The resource that has the status, and that a user annotates. */
    Resource resource();
}
