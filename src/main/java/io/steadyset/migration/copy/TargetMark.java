package io.steadyset.migration.copy;

import io.steadyset.api.CopyReport;
import io.steadyset.api.TargetEvidence;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The evidence that a volume may be written: a file that the first Job leaves on it, if it is empty. Two claims can be one folder, or
 * one can lie inside the other, and only such a file shows that for certain.
 */
record TargetMark(Path volume, String token) {
    /** What file systems and NAS boxes put on an empty volume. The mark lists those that were there, and the copy leaves them alone. */
    private static final Pattern BUILT_IN = Pattern.compile(
            "lost\\+found|[.~]snapshots?|\\.(zfs|snap|trashcan|etc)|#recycle|@eaDir|(\\.jfs)?\\.(control|accesslog|stats|config|trash)");

    String name() {
        return ".steadyset-target-" + token;
    }

    /** Fails unless the volume is what the operator takes it for. It bears the mark afterwards. */
    void demand(TargetEvidence evidence) throws IOException {
        if (isThere()) return;
        if (evidence == TargetEvidence.Marked) throw new CopyFailure(CopyReport.Fault.Unmarked, "");
        List<String> builtIn = evidence == TargetEvidence.None ? demandEmpty() : List.of();
        if (!Files.isWritable(volume)) throw new CopyFailure(CopyReport.Fault.NotPermitted, "");
        Files.write(file(), builtIn, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
    }

    /** Returns the built-in names that it has. */
    List<String> demandEmpty() throws IOException {
        List<String> names = new Tree(volume, Set.of())
                .tops().stream().map(top -> top.getFileName().toString()).toList();
        if (!names.stream().allMatch(BUILT_IN.asMatchPredicate())) throw new CopyFailure(CopyReport.Fault.NotEmpty, "");
        return names;
    }

    /** Asks for the mark by name, since an NFS client may list a folder from its cache. */
    void refuseIfIn(Path folder) throws IOException {
        if (!Files.exists(folder.resolve(name()), LinkOption.NOFOLLOW_LINKS)) return;
        remove();
        throw new CopyFailure(CopyReport.Fault.SameFolder, "");
    }

    List<String> builtIn() throws IOException {
        return Files.readAllLines(file());
    }

    void remove() throws IOException {
        Files.deleteIfExists(file());
    }

    /** A volume that cannot be read has not lost it. */
    private boolean isThere() throws IOException {
        try {
            Files.getLastModifiedTime(file(), LinkOption.NOFOLLOW_LINKS);
            return true;
        } catch (java.nio.file.NoSuchFileException absent) {
            return false;
        }
    }

    private Path file() {
        return volume.resolve(name());
    }
}
