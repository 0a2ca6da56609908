package io.steadyset.migration.copy;

import io.steadyset.api.CopyReport;
import io.steadyset.api.TargetEvidence;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The evidence that a volume may be written: a file that the first Job leaves on it, if it is empty. Two claims can be one folder, or
 * one can lie inside the other, and only such a file shows that for certain.
 *
 * @param subPaths the directories that the kubelet has made on it, with their parents
 */
record TargetMark(Path volume, String token, Set<String> subPaths) {
    /** What file systems and NAS boxes put on an empty volume. The mark lists those that were there, and the copy leaves them alone. */
    private static final Pattern BUILT_IN = Pattern.compile(
            "lost\\+found|[.~]snapshots?|\\.(zfs|snap|trashcan|etc)|#recycle|@eaDir|(\\.jfs)?\\.(control|accesslog|stats|config|trash)");

    static String name(String token) {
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
        Tree tree = new Tree(volume, Set.of());
        List<String> builtIn = new ArrayList<>();
        for (String name : tree.children("")) {
            if (BUILT_IN.matcher(name).matches()) builtIn.add(name);
            else if (!isTheKubelets(tree, name)) throw new CopyFailure(CopyReport.Fault.NotEmpty, "");
        }
        return builtIn;
    }

    private boolean isTheKubelets(Tree tree, String name) throws IOException {
        if (!subPaths.contains(name) || !Files.isDirectory(tree.path(name), LinkOption.NOFOLLOW_LINKS)) return false;
        for (String child : tree.children(name)) if (!isTheKubelets(tree, child)) return false;
        return true;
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
        return volume.resolve(name(token));
    }
}
