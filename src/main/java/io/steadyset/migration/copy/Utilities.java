package io.steadyset.migration.copy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.CopyReport;
import io.steadyset.model.Json;
import io.steadyset.model.Names;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The programs of the image: rsync, and three of coreutils for the system calls that Java lacks. */
public final class Utilities {
    public static final List<String> NAMES = List.of("rsync", "sync", "du", "df");

    private static final Pattern BYTES_SO_FAR = Pattern.compile("\\s*([0-9,]+)\\s+[0-9]+%");
    private static final int PARTIAL = 23;
    private static final int VANISHED = 24;

    /** An inode count of -1 is unlimited. */
    record Space(long bytes, long inodes) {}

    private Utilities() {}

    /** syncfs. After it, the next write through a memory map changes the file's ctime. */
    static void flush(Path volume) throws IOException {
        output(true, "sync", "-f", volume.toString());
    }

    /** Files that vanish meanwhile are not counted. */
    static Space used(Path volume) throws IOException {
        return new Space(
                Long.parseLong(output(false, "du", "-s", "-B1", "--exclude=" + volume + "/lost+found", volume + "/")
                        .get(0)),
                Long.parseLong(
                        output(false, "du", "-s", "--inodes", "--exclude=" + volume + "/lost+found", volume + "/")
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
        List<String> names =
                List.of("capacityBytes", "usedBytes", "availableBytes", "inodes", "inodesUsed", "inodesFree");
        List<String> words =
                output(true, "df", "-B1", "--output=size,used,avail,itotal,iused,iavail", volume.toString());
        ObjectNode usage = Json.object();
        for (int index = 0; index < names.size(); index++) {
            String word = words.get(names.size() + index);
            if (word.matches("[0-9]{1,18}")) usage.put(names.get(index), Long.parseLong(word));
        }
        return usage;
    }

    /**
     * Copies all but the root's own attributes, which only root can set.
     *
     * @param live whether files may change meanwhile. Those that do stay unproven, and a later pass copies them
     */
    static void copy(Tree from, Path to, boolean live, LongConsumer bytesSoFar) throws IOException {
        ByteArrayOutputStream names = new ByteArrayOutputStream();
        for (Path top : from.tops()) {
            // Without the slash, a name that starts with # would be a comment.
            names.write('/');
            names.writeBytes(from.bytes(top.getFileName()));
            names.write(0);
        }
        rsync(
                List.of("-r", "--from0", "--files-from=-", from.root() + "/", to + "/"),
                names.toByteArray(),
                live,
                bytesSoFar);
    }

    static void copyRoot(Path from, Path to) throws IOException {
        rsync(List.of("--exclude=*", from + "/", to + "/"), new byte[0], false, bytes -> {});
    }

    /** Without root it passes over an owner that it cannot set, which the comparison finds. SELinux labels are the kubelet's to set. */
    private static void rsync(List<String> arguments, byte[] input, boolean live, LongConsumer bytesSoFar)
            throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "rsync",
                "-aHAXS",
                "--numeric-ids",
                "--inplace",
                "--filter=-x security.selinux",
                "--filter=-x system.*",
                "--info=progress2"));
        command.addAll(arguments);
        Process rsync = start(new ProcessBuilder(command).redirectErrorStream(true));
        Thread feeder = new Thread(() -> {
            try (OutputStream names = rsync.getOutputStream()) {
                names.write(input);
            } catch (IOException ended) {
                // The program's exit code says why it has stopped reading.
            }
        });
        feeder.start();
        Optional<CopyReport.Fault> fault = Optional.empty();
        try (BufferedReader lines = rsync.inputReader(StandardCharsets.ISO_8859_1)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                // A line of progress has no end yet when an error follows it.
                Matcher progress = BYTES_SO_FAR.matcher(line);
                if (progress.lookingAt())
                    bytesSoFar.accept(Long.parseLong(progress.group(1).replace(",", "")));
                if (!line.contains("rsync")) continue;
                System.err.println(Names.printable(line));
                // The cause follows the file's name, which could be any text.
                if (fault.isEmpty()) fault = CopyFailure.faultIn(line.substring(line.lastIndexOf('"') + 1));
            }
        }
        int code = rsync.onExit().join().exitValue();
        if (code == 0 || (live && fault.isEmpty() && (code == PARTIAL || code == VANISHED))) return;
        throw new CopyFailure(fault.orElse(CopyReport.Fault.Rsync), fault.isPresent() ? "" : "" + code);
    }

    private static List<String> output(boolean strict, String... command) throws IOException {
        Process process = start(new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT));
        String text = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        if (process.onExit().join().exitValue() != 0 && (strict || text.isEmpty()))
            throw new CopyFailure(CopyReport.Fault.InputOutput, "");
        return List.of(text.split("\\s+", -1));
    }

    private static Process start(ProcessBuilder builder) throws IOException {
        builder.environment().put("LC_ALL", "C");
        return builder.start();
    }
}
