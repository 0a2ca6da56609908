package io.steadyset.plan;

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
        return Stream.of(set, resource).allMatch(object -> !(object.annotation(mark) + object.label(mark)).isEmpty())
                && options(set).noneMatch(keep::equals)
                && !set.label(annotation).equals(keep);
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
