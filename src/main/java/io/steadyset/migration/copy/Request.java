package io.steadyset.migration.copy;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that the side of the old volume asks of the side of the new one, in the order of a pass. Each is carried out once. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
    @JsonSubTypes.Type(Request.Take.class),
    @JsonSubTypes.Type(Request.Leave.class),
    @JsonSubTypes.Type(Request.Room.class),
    @JsonSubTypes.Type(Request.Begin.class),
    @JsonSubTypes.Type(Request.Doubts.class),
    @JsonSubTypes.Type(Request.Arrange.class),
    @JsonSubTypes.Type(Request.Blocks.class),
    @JsonSubTypes.Type(Request.Write.class),
    @JsonSubTypes.Type(Request.StartRsync.class),
    @JsonSubTypes.Type(Request.ToRsync.class),
    @JsonSubTypes.Type(Request.FromRsync.class),
    @JsonSubTypes.Type(Request.EndRsync.class),
    @JsonSubTypes.Type(Request.Prove.class),
    @JsonSubTypes.Type(Request.Flush.class)
})
@RegisterForReflection
@SuppressWarnings("ArrayRecordComponent") // No request is compared with another.
sealed interface Request {
    Answer on(Receiver receiver) throws IOException;

    /** Each request fills what it has to say. */
    record Answer(byte[] bytes, List<String> names, Utilities.@Nullable Space space, Rsync.@Nullable Ending ending) {
        static final Answer NONE = of(new byte[0]);

        static Answer of(byte[] bytes) {
            return new Answer(bytes, List.of(), null, null);
        }

        static Answer of(List<String> names) {
            return new Answer(new byte[0], names, null, null);
        }
    }

    /** A file of the old volume that is not proven. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record File(String name, Entry entry, String link) {}

    /** A part of a file. It begins with a block. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record Piece(String name, long offset, int length) {}

    /** @param bytes empty for a hole */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record Patch(Piece piece, byte[] bytes, byte[] sums) {}

    /** Demands that the volume is new. The answer names what its file system came with, and has a byte if a pass has begun on it. */
    record Take() implements Request {
        @Override
        public Answer on(Receiver receiver) throws IOException {
            return new Answer(new byte[receiver.hasWork() ? 1 : 0], receiver.take(), null, null);
        }
    }

    /** How much the volume can hold, with what it has already. */
    record Room() implements Request {
        @Override
        public Answer on(Receiver receiver) throws IOException {
            return new Answer(new byte[0], List.of(), receiver.room(), null);
        }
    }

    /** The answer has the old volume's version of each proven file. */
    record Begin(List<String> leftAlone) implements Request {
        @Override
        public Answer on(Receiver receiver) throws IOException {
            return Answer.of(receiver.begin(leftAlone));
        }
    }

    /**
     * The answer names each file of the new volume that is no longer proven, or is missing.
     *
     * @param found for each of those versions, 1 if the old volume still has it
     */
    record Doubts(byte[] found) implements Request {
        @Override
        public Answer on(Receiver receiver) throws IOException {
            return Answer.of(receiver.doubts(found));
        }
    }

    /** Gives the files their names and sizes. The answer names the directories that have to stay as the kubelet made them. */
    record Arrange(List<File> files, List<String> gone) implements Request {
        @Override
        public Answer on(Receiver receiver) throws IOException {
            return Answer.of(receiver.arrange(files, gone));
        }
    }

    /** The answer has the sum of each block. */
    record Blocks(List<Piece> pieces) implements Request {
        @Override
        public Answer on(Receiver receiver) throws IOException {
            return Answer.of(receiver.blocks.sums(pieces));
        }
    }

    /** @param steadily whether to wait for the disk, so that a flood of dirty pages does not stall the pod's own writes */
    record Write(List<Patch> patches, boolean steadily) implements Request {
        @Override
        public Answer on(Receiver receiver) throws IOException {
            receiver.blocks.write(patches, steadily);
            return Answer.NONE;
        }
    }

    record StartRsync(List<String> arguments) implements Request {
        @Override
        public Answer on(Receiver receiver) throws IOException {
            receiver.rsync.start(arguments);
            return Answer.NONE;
        }
    }

    /** @param bytes empty at the end */
    record ToRsync(byte[] bytes) implements Request {
        @Override
        public Answer on(Receiver receiver) throws IOException {
            receiver.rsync.write(bytes);
            return Answer.NONE;
        }
    }

    /** The answer is empty at the end. */
    record FromRsync() implements Request {
        @Override
        public Answer on(Receiver receiver) throws IOException {
            return Answer.of(receiver.rsync.read());
        }
    }

    record EndRsync() implements Request {
        @Override
        public Answer on(Receiver receiver) throws IOException {
            return new Answer(new byte[0], List.of(), null, receiver.rsync.end());
        }
    }

    /**
     * Compares the metadata of the arranged files, and names some that differ.
     *
     * @param unsettled the files whose contents may have changed since their versions were noted
     * @param last whether no further pass needs the proofs
     */
    record Prove(List<String> unsettled, boolean last) implements Request {
        @Override
        public Answer on(Receiver receiver) throws IOException {
            return Answer.of(receiver.prove(Set.copyOf(unsettled), last));
        }
    }

    /** Removes what is not data, and last the mark. */
    record Leave() implements Request {
        @Override
        public Answer on(Receiver receiver) throws IOException {
            receiver.leave();
            return Answer.NONE;
        }
    }

    record Flush() implements Request {
        @Override
        public Answer on(Receiver receiver) throws IOException {
            Utilities.flush(receiver.mark.volume());
            return Answer.NONE;
        }
    }
}
