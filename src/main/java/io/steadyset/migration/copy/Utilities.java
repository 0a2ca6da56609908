package io.steadyset.migration.copy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.steadyset.api.CopyReport;
import io.steadyset.model.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The programs of the image, for the system calls that Java lacks. */
public final class Utilities {
    public static final List<String> NAMES = List.of("rsync", "sync", "du", "df", "fallocate");

    /** An inode count of -1 is unlimited. */
    @RegisterForReflection
    record Space(long bytes, long inodes) {}

    private Utilities() {}

    /** syncfs. After it, the next write through a memory map changes the file's ctime. */
    static void flush(Path volume) throws IOException {
        output(true, "sync", "-f", volume.toString());
    }

    /** Files that vanish meanwhile are not counted. */
    static Space used(Path volume) throws IOException {
        String leftOut = "--exclude=" + volume + "/lost+found";
        return new Space(
                Long.parseLong(
                        output(false, "du", "-s", "-B1", leftOut, volume + "/").get(0)),
                Long.parseLong(output(false, "du", "-s", "--inodes", leftOut, volume + "/")
                        .get(0)));
    }

    static Space free(Path volume) throws IOException {
        JsonNode usage = usage(volume);
        return new Space(
                usage.path("availableBytes").asLong(),
                usage.path("inodes").asLong() == 0
                        ? -1
                        : usage.path("inodesFree").asLong(-1));
    }

    /** What df says, by the names of a kubelet's summary. A file system may leave any of the inode counts out. */
    public static ObjectNode usage(Path volume) throws IOException {
        return usageIn(output(true, "df", "-B1", "--output=size,used,avail,itotal,iused,iavail", volume.toString()));
    }

    static ObjectNode usageIn(List<String> words) {
        List<String> names =
                List.of("capacityBytes", "usedBytes", "availableBytes", "inodes", "inodesUsed", "inodesFree");
        ObjectNode usage = Json.object();
        for (int index = 0; index < names.size(); index++) {
            String word = words.get(names.size() + index);
            if (word.matches("[0-9]{1,18}")) usage.put(names.get(index), Long.parseLong(word));
        }
        return usage;
    }

    /** Returns false if the file system has no holes. */
    static boolean punchHole(Path file, long offset, long length) throws IOException {
        return start(new ProcessBuilder(
                                        "fallocate",
                                        "--punch-hole",
                                        "--offset=" + offset,
                                        "--length=" + length,
                                        file.toString())
                                .redirectError(ProcessBuilder.Redirect.DISCARD))
                        .onExit()
                        .join()
                        .exitValue()
                == 0;
    }

    static int ownUser() throws IOException {
        return (int) Files.getAttribute(Path.of("/proc/self"), "unix:uid");
    }

    private static List<String> output(boolean strict, String... command) throws IOException {
        Process process = start(new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT));
        String text = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        if (process.onExit().join().exitValue() != 0 && (strict || text.isEmpty()))
            throw new CopyFailure(CopyReport.Fault.Program, command[0]);
        return List.of(text.split("\\s+", -1));
    }

    static Process start(ProcessBuilder builder) throws IOException {
        builder.environment().put("LC_ALL", "C");
        return builder.start();
    }
}
