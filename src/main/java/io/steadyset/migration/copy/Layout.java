package io.steadyset.migration.copy;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.CopyReport;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives the new volume the old one's directories, regular files and hard links. A copy that is there keeps its blocks, also under
 * another name.
 *
 * @param work a folder on the new volume that is no part of the data
 */
record Layout(Tree tree, Path work, BlockStore blocks, Set<String> subPaths, Runnable advanced) {
    /**
     * Returns the directories that stay as the kubelet has made them, since only root could change them.
     *
     * @param files parents first, with all their hard links, and the parents of these and of all that are gone
     */
    List<String> arrange(List<Request.File> files, List<String> gone) throws IOException {
        tryOwners(files);
        Set<String> names = new HashSet<>(gone);
        files.forEach(file -> names.add(file.name()));
        Map<String, Long> stamped = blocks.unstamp(names::contains);
        Map<String, Path> parked = park(files, stamped);

        for (String name : gone) {
            advanced.run();
            if (isBelowDirectories(name)) tree.remove(name);
        }
        List<String> fixed = new ArrayList<>();
        Map<List<Long>, String> firstNames = new HashMap<>();
        Set<Long> taken = new HashSet<>();
        for (Request.File file : files) {
            advanced.run();
            String name = file.name();
            Entry original = file.entry();
            Entry copy = tree.at(name);
            String first = original.regular() && original.hasOtherNames()
                    ? firstNames.putIfAbsent(original.file(), name)
                    : null;
            if (copy != null && isTheKubelets(name, copy) && original.directory() && original.uid() == copy.uid()) {
                fixed.add(name);
                continue;
            }
            boolean stays = copy != null
                    && copy.type() == original.type()
                    && !isTheKubelets(name, copy)
                    && !parked.containsKey(name)
                    && (!copy.regular()
                            || (first == null
                                    ? copy.links() == 1 || taken.add(copy.inode())
                                    : copy.equals(tree.at(first))));
            if (copy != null && !stays) tree.remove(name);
            if (!stays) create(file, first, parked.get(name));
            if (original.regular() && first == null)
                blocks.open(
                        name,
                        original,
                        stays || parked.containsKey(name) ? Files.size(tree.path(name)) : 0,
                        parked.containsKey(name) || (stays && stamped.containsKey(name)));
        }
        return fixed;
    }

    private boolean isBelowDirectories(String name) {
        String parent = Tree.parentOf(name);
        return parent.isEmpty()
                || (isBelowDirectories(parent) && Files.isDirectory(tree.path(parent), LinkOption.NOFOLLOW_LINKS));
    }

    private boolean isTheKubelets(String name, Entry copy) throws IOException {
        return subPaths.contains(name)
                && copy.directory()
                && Utilities.ownUser() != 0
                && copy.uid() != Utilities.ownUser();
    }

    /**
     * Sets the copies of renamed files aside with their sums, such as the log segments that PostgreSQL recycles. An inode's number is
     * only a hint at which copy is worth patching. Returns where each is, by its new name.
     */
    private Map<String, Path> park(List<Request.File> files, Map<String, Long> stamped) throws IOException {
        Map<Long, String> formerNames = new HashMap<>();
        stamped.forEach((name, inode) -> formerNames.put(inode, name));
        Map<String, Path> parked = new HashMap<>();
        for (Request.File file : files) {
            String before = file.entry().regular() && !file.entry().hasOtherNames()
                    ? formerNames.remove(file.entry().inode())
                    : null;
            Entry copy = before == null || before.equals(file.name()) ? null : tree.at(before);
            if (before == null || copy == null || copy.hasOtherNames()) continue;
            Path place = work.resolve("parked-" + parked.size());
            tree.makeWritable(Tree.parentOf(before));
            Files.move(tree.path(before), place, StandardCopyOption.REPLACE_EXISTING);
            Files.move(blocks.sumsFile(before), sumsBeside(place), StandardCopyOption.REPLACE_EXISTING);
            parked.put(file.name(), place);
        }
        return parked;
    }

    private static Path sumsBeside(Path parked) {
        return Path.of(parked + ".sums");
    }

    /** For nobody else until rsync has set the mode. rsync also makes the files of other types. */
    private void create(Request.File file, @Nullable String firstName, @Nullable Path parked) throws IOException {
        Path path = tree.path(file.name());
        tree.makeWritable(Tree.parentOf(file.name()));
        if (file.entry().directory())
            Files.createDirectory(
                    path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        else if (firstName != null) Files.createLink(path, tree.path(firstName));
        else if (parked != null) {
            Files.move(parked, path);
            Files.move(sumsBeside(parked), blocks.sumsFile(file.name()), StandardCopyOption.REPLACE_EXISTING);
        } else if (file.entry().regular())
            Files.createFile(path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }

    /** A file that is written all the time gets its owner only in the last pass, with the pod down. So each owner is tried first. */
    private void tryOwners(List<Request.File> files) throws IOException {
        Set<Long> tried = new HashSet<>();
        Path probe = work.resolve("probe");
        for (Request.File file : files) {
            Entry entry = file.entry();
            if ((entry.directory() && subPaths.contains(file.name()))
                    || !tried.add((long) entry.uid() << 32 | Integer.toUnsignedLong(entry.gid()))) continue;
            Files.deleteIfExists(probe);
            Entry made = requireNonNull(Entry.of(Files.createFile(probe)));
            try {
                if (made.gid() != entry.gid()) Files.setAttribute(probe, "unix:gid", entry.gid());
                if (made.uid() != entry.uid()) Files.setAttribute(probe, "unix:uid", entry.uid());
            } catch (FileSystemException refused) {
                throw new CopyFailure(CopyReport.Fault.NotPermitted, Tree.encoded(file.name()));
            }
        }
    }
}
