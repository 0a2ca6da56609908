package io.steadyset.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A line of a Job's log, and its termination message. It never holds a file's contents, or what a tool has printed. */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
@RegisterForReflection
public final class CopyReport {
    public List<Volume> volumes = List.of();
    public boolean done;
    /** For how long a sender has had no answer. */
    public volatile long secondsCutOff;

    public @Nullable Fault fault;

    /** The index of the volume with the fault. */
    public int volume;

    /** The file with the fault, as in a URL; or rsync's exit code, or the name of a program or of an exception. */
    public String detail = "";
    /** The Job's own, if it needs a {@link Peer}. */
    public volatile String certificate = "";

    public enum Fault {
        NotEmpty,
        SameFolder,
        Unmarked,
        Unreadable,
        NotPermitted,
        Unsupported,
        Full,
        DoesNotFit,
        Differs,
        NoProgress,
        InputOutput,
        Rsync,
        Program,
        OutOfMemory,
        Unreachable,
        Disconnected,
        Unexpected
    }

    @RegisterForReflection
    public static final class Volume {
        public volatile long bytesUsed;
        public volatile long inodesUsed;
        public volatile long bytesCopied;
        public volatile long bytesTotal;

        /** Set once the new volume was found empty, and to lie nowhere inside the old one. */
        public volatile boolean foundNew;

        /** From the start until the end of the first pass. */
        public volatile long firstCopyMillis;
        /** The blocks that differed, in all passes. */
        public volatile long bytesWritten;
        /** Until the Job has done with this volume; 0 if that is not known. */
        public volatile long secondsLeft;
        /** How long a pass with the pod down would take, going by the latest pass. */
        public volatile long lastPassMillis;
    }
}
