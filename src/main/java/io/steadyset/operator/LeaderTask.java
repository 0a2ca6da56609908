package io.steadyset.operator;

/** Work that the leader does together with its reconciles. */
public interface LeaderTask {
    /** Called once. */
    void start();
}
