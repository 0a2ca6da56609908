package io.steadyset.set.plan;

import io.steadyset.api.Reason;
import io.steadyset.model.Problem;
import io.steadyset.model.Stored;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tools that delete a StatefulSet, and its pods with it, once it has left their manifests. */
public enum Pruning {
    HELM("meta.helm.sh/release-name", "helm.sh/resource-policy", "keep"),
    ARGO_CD("argocd.argoproj.io/tracking-id", "argocd.argoproj.io/sync-options", "Prune=false"),
    FLUX("kustomize.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/prune", "disabled");

    /** The label or annotation by which the tool knows its objects. */
    private final String mark;

    /** The annotation, and the option in it, that make the tool leave one alone. */
    public final String annotation;

    private final String keep;

    Pruning(String mark, String annotation, String keep) {
        this.mark = mark;
        this.annotation = annotation;
        this.keep = keep;
    }

    /** Whether the tool is replacing this StatefulSet by this SteadySet, and will delete the set next. */
    public boolean threatens(Stored set, Stored resource) {
        return knows(resource) && wouldDelete(set);
    }

    /** Whether the tool deletes this StatefulSet once it has left the manifests. */
    public boolean wouldDelete(Stored set) {
        return knows(set)
                && options(set).noneMatch(keep::equals)
                && !set.label(annotation).equals(keep);
    }

    /** Before 3.0, Argo CD knows its objects by a label that charts set too. */
    private boolean knows(Stored object) {
        return !(object.annotation(mark) + object.label(mark)).isEmpty()
                || (this == ARGO_CD
                        && object.metadata().path("managedFields").findValuesAsText("manager").stream()
                                .anyMatch(manager -> manager.startsWith("argocd")));
    }

    public static Problem refusal(Stored set) {
        return Problem.of(
                Reason.NameConflict,
                "kind",
                "StatefulSet " + set.name() + " would be deleted with its pods, since it has left the manifests",
                "First run: kubectl steadyset adopt -n " + set.namespace() + " " + set.name());
    }

    /** The annotation's value that keeps the set, with the other options that it has. */
    public String keeping(Stored set) {
        return Stream.concat(
                        options(set).filter(option -> this == ARGO_CD && !option.startsWith("Prune=")), Stream.of(keep))
                .collect(Collectors.joining(","));
    }

    private Stream<String> options(Stored set) {
        return Stream.of(set.annotation(annotation).split(","))
                .map(String::strip)
                .filter(option -> !option.isEmpty());
    }
}
