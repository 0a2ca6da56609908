package io.steadyset.api;

import io.quarkus.runtime.annotations.RegisterForReflection;

/** What one of the two Jobs of a move to another node is told of the other. None of it is a secret. */
@RegisterForReflection
public record Peer(String address, String certificate) {
    /** The receiver's. */
    public static final int PORT = 7443;
}
