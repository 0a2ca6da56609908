package io.steadyset.migration.copy;

import io.quarkus.runtime.annotations.RegisterForReflection;
import io.steadyset.api.CopyReport;
import io.steadyset.model.Names;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One run of rsync, for what Java has no system calls for: ACLs, extended attributes, special files and any link's target. It copies no
 * contents, since each regular file has its size already. To one that has grown just now it only appends.
 *
 * @param live whether files may change meanwhile. Those that do stay unproven, and a later pass copies them
 */
@SuppressWarnings("ArrayRecordComponent")
record Rsync(List<String> arguments, byte[] input, boolean live, Runnable advanced) {
    private static final int PARTIAL = 23;
    private static final int VANISHED = 24;

    static Rsync ofFiles(Path root, List<String> names, boolean live, Runnable advanced) {
        ByteArrayOutputStream input = new ByteArrayOutputStream();
        // Without the slash, a name that starts with # would be a comment.
        names.forEach(name -> input.writeBytes(("/" + name + "\0").getBytes(StandardCharsets.ISO_8859_1)));
        return new Rsync(
                List.of("--from0", "--files-from=-", "--no-implied-dirs", root + "/"),
                input.toByteArray(),
                live,
                advanced);
    }

    /** Only root can set the attributes of a volume's root. */
    static Rsync ofRoot(Path root) {
        return new Rsync(List.of("--exclude=*", root + "/"), new byte[0], false, () -> {});
    }

    /** Without root it passes over an owner that it cannot set, which the comparison finds. SELinux labels are the kubelet's to set. */
    Ending run(List<String> destination) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "rsync",
                "-aHAX",
                "--numeric-ids",
                "--size-only",
                "--append",
                "--modify-window=-1",
                "--out-format=%i",
                "--filter=-x security.selinux",
                "--filter=-x system.*"));
        command.addAll(arguments);
        command.addAll(destination);
        Process rsync = Utilities.start(new ProcessBuilder(command).redirectErrorStream(true));
        new Thread(() -> {
                    try (OutputStream names = rsync.getOutputStream()) {
                        names.write(input);
                    } catch (IOException ended) {
                        // The program's exit code says why it has stopped reading.
                    }
                })
                .start();
        return Ending.of(rsync, rsync.getInputStream(), advanced);
    }

    /** Throws a failure. Returns whether each file that is still there has got its metadata. */
    boolean judge(List<Ending> endings) {
        for (Ending ending : endings) if (ending.fault() != null) throw new CopyFailure(ending.fault(), "");
        for (Ending ending : endings)
            if (ending.code() != 0 && !(live && (ending.code() == PARTIAL || ending.code() == VANISHED)))
                throw new CopyFailure(CopyReport.Fault.Rsync, "" + ending.code());
        return endings.stream().noneMatch(Ending::doubtful);
    }

    /**
     * How one end of it has ended. The near one hears of the far one's errors only through ssh.
     *
     * @param doubtful whether it had an error other than a file that has gone
     */
    @RegisterForReflection
    record Ending(int code, CopyReport.@Nullable Fault fault, boolean doubtful) {
        static Ending of(Process rsync, InputStream output, Runnable advanced) throws IOException {
            Optional<CopyReport.Fault> fault = Optional.empty();
            boolean doubtful = false;
            try (BufferedReader lines =
                    new BufferedReader(new InputStreamReader(output, StandardCharsets.ISO_8859_1))) {
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    advanced.run();
                    if (!line.contains("rsync")) continue;
                    System.err.println(Names.printable(line));
                    // The cause follows the file's name, which could be any text.
                    String cause = line.substring(line.lastIndexOf('"') + 1);
                    if (!line.startsWith("rsync: ") || cause.matches(".*(No such file|Not a directory).*")) continue;
                    doubtful = true;
                    if (fault.isEmpty()) fault = faultIn(line, cause);
                }
            }
            return new Ending(rsync.onExit().join().exitValue(), fault.orElse(null), doubtful);
        }

        /** ext4 says that it has no space for attributes that take more than a block. */
        private static Optional<CopyReport.Fault> faultIn(String line, String cause) {
            return line.matches("rsync: \\S* ?(rsync_xal_set|set_acl).*")
                            && cause.matches(".*(No space left|too long|out of range).*")
                    ? Optional.of(CopyReport.Fault.Unsupported)
                    : CopyFailure.faultIn(cause);
        }
    }
}
