package io.steadyset.api;

/** What one Job of a migration does. */
public enum CopyStage {
    /** Counts the bytes and inodes of the old volumes. */
    measure,
    /** Only counts what is in the root of the volumes to go back to. */
    peek,
    /** Mounts the new volumes, so that they are provisioned where the pod can use them, and checks that they are empty. */
    provision,
    /** Copies and compares while the pod runs. */
    bulk,
    /** Copies and compares the rest, with no writer left. */
    sync
}
