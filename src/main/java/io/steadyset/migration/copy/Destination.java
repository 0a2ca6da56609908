package io.steadyset.migration.copy;

import java.io.IOException;
import java.util.List;

/** The new volume, as the side of the old one sees it. */
interface Destination {
    /** May be called by several threads at once. */
    Request.Answer ask(Request request) throws IOException;

    /** Runs it with the new volume as its destination. Returns what {@link Rsync#judge} does. */
    boolean rsync(Rsync rsync) throws IOException;

    /** Both volumes are mounted in this pod. */
    record Local(Receiver receiver) implements Destination {
        @Override
        public Request.Answer ask(Request request) throws IOException {
            return request.on(receiver);
        }

        @Override
        public boolean rsync(Rsync rsync) throws IOException {
            return rsync.judge(List.of(rsync.run(List.of(receiver.mark.volume() + "/"))));
        }
    }
}
