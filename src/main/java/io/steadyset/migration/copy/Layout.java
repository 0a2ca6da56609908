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
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gives the new volume the old one's directories, regular files and hard links. A copy that is there keeps its blocks, also under
 * another name.
 *
 * @param work a folder on the new volume that is no part of the data
 */
record Layout(Tree tree, Path work, BlockStore blocks, Set<String> subPaths) {
    /**
     * Returns the directories that stay as the kubelet has made them, since only root could change them.
     *
     * @param files parents first, with the parents of all of them and of all that are gone
     */
    List<String> arrange(List<Request.File> files, List<String> gone) throws IOException {
        tryOwners(files);
        Map<Long, String> stamped = blocks.unstamp(files);
        Set<Long> parked = park(files, Set.copyOf(gone), stamped);

        for (String name : gone) if (isBelowDirectories(name)) tree.remove(name);
        List<String> fixed = new ArrayList<>();
        Map<Long, String> firstNames = new HashMap<>();
        Set<Long> taken = new HashSet<>();
        for (Request.File file : files) {
            String name = file.name();
            Entry original = file.entry();
            Entry copy = tree.at(name);
            String first =
                    original.regular() && original.links() > 1 ? firstNames.putIfAbsent(original.inode(), name) : null;
            if (copy != null && isTheKubelets(name, copy) && original.directory() && original.uid() == copy.uid()) {
                fixed.add(name);
                continue;
            }
            boolean stays = copy != null
                    && copy.type() == original.type()
                    && !isTheKubelets(name, copy)
                    && !parked.contains(original.inode())
                    && (!copy.regular()
                            || (first == null
                                    ? copy.links() == 1 || taken.add(copy.inode())
                                    : copy.equals(tree.at(first))));
            if (copy != null && !stays) tree.remove(name);
            if (!stays) create(file, first, parked);
            if (original.regular() && first == null)
                blocks.open(
                        name,
                        original,
                        stays || parked.contains(original.inode()) ? Files.size(tree.path(name)) : 0,
                        parked.contains(original.inode()) || (stays && name.equals(stamped.get(original.inode()))));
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

    /** Sets the copies of renamed files aside, such as the log segments that PostgreSQL recycles. Returns their originals' inodes. */
    private Set<Long> park(List<Request.File> files, Set<String> gone, Map<Long, String> stamped) throws IOException {
        Set<String> formerNames = Set.copyOf(stamped.values());
        Set<String> unproven = files.stream()
                .map(Request.File::name)
                .filter(formerNames::contains)
                .collect(Collectors.toSet());
        Set<Long> parked = new HashSet<>();
        for (Request.File file : files) {
            String before = file.entry().regular() && file.entry().links() == 1
                    ? stamped.get(file.entry().inode())
                    : null;
            if (before == null || before.equals(file.name()) || !(gone.contains(before) || unproven.contains(before)))
                continue;
            Entry copy = tree.at(before);
            if (copy == null || copy.links() > 1) continue;
            tree.makeWritable(Tree.parentOf(before));
            Files.move(tree.path(before), parking(file.entry()), StandardCopyOption.REPLACE_EXISTING);
            parked.add(file.entry().inode());
        }
        return parked;
    }

    private Path parking(Entry original) {
        return work.resolve(original.inode() + ".parked");
    }

    /** For nobody else until rsync has set the mode. rsync also makes the files of other types. */
    private void create(Request.File file, @Nullable String firstName, Set<Long> parked) throws IOException {
        Path path = tree.path(file.name());
        tree.makeWritable(Tree.parentOf(file.name()));
        if (file.entry().directory())
            Files.createDirectory(
                    path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        else if (firstName != null) Files.createLink(path, tree.path(firstName));
        else if (parked.contains(file.entry().inode())) Files.move(parking(file.entry()), path);
        else if (file.entry().regular())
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
