package io.steadyset.migration.copy;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** rsync's far end, beside the new volume. Its input and output travel as requests, so it outlasts a cut connection. */
final class RsyncServer implements AutoCloseable {
    private final Path volume;
    private final Workers workers;
    private volatile @Nullable Process process;
    private volatile @Nullable CompletableFuture<Rsync.Ending> ending;

    RsyncServer(Path volume, Workers workers) {
        this.workers = workers;
        this.volume = volume;
    }

    /** @param arguments what rsync would have ssh pass to it, with a last one that stands for the volume */
    void start(List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(arguments);
        command.set(0, "rsync");
        command.set(command.size() - 1, volume + "/");
        Process started = Utilities.start(new ProcessBuilder(command));
        process = started;
        ending = workers.begin(() -> Rsync.Ending.of(started, started.getErrorStream(), () -> {}));
    }

    /** For when the near end has ended. Null if this one never began. */
    Rsync.@Nullable Ending end() throws IOException {
        CompletableFuture<Rsync.Ending> last = ending;
        if (last == null) return null;
        ending = null;
        write(new byte[0]);
        return Workers.result(last);
    }

    void write(byte[] bytes) {
        OutputStream input = requireNonNull(process).getOutputStream();
        try {
            input.write(bytes);
            input.flush();
            if (bytes.length == 0) input.close();
        } catch (IOException ended) {
            // The near end reads why.
        }
    }

    byte[] read() throws IOException {
        return chunkOf(requireNonNull(process).getInputStream());
    }

    /** Waits for the first byte only. Empty at the end. */
    static byte[] chunkOf(InputStream input) throws IOException {
        byte[] buffer = new byte[1 << 16];
        return Arrays.copyOf(buffer, Math.max(0, input.read(buffer)));
    }

    @Override
    public void close() {
        Process running = process;
        if (running != null) running.destroy();
    }
}
