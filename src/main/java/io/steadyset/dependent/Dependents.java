package io.steadyset.dependent;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.kube.Api;
import io.steadyset.model.Target;
import java.util.List;

/** The dependent resources without the SDK, for the plugin and for what has no reconciler with a workflow. */
public final class Dependents {
    /** In the order of the reconcilers' workflow. */
    private static final List<TargetDependent<?>> ALL = List.of(
            new ServicesDependent(),
            new ClaimsDependent(),
            new PodsDependent(),
            new RevisionsDependent(),
            new StatefulSetDependent(),
            new VolumesDependent(),
            new JobsDependent());

    private Dependents() {}

    /** Returns the object as the server then has it. A kind with no dependent of its own is written as it is. */
    public static ObjectNode write(Api api, Target target) {
        return ALL.stream()
                .filter(dependent -> dependent.kind() == target.kind())
                .findFirst()
                .map(dependent -> dependent.write(api, target))
                .orElseGet(() -> api.write(target));
    }

    public static void write(Batch batch) {
        writeOtherKinds(batch);
        ALL.forEach(dependent -> dependent.write(batch));
    }

    static void writeOtherKinds(Batch batch) {
        batch.targets().stream()
                .filter(target -> ALL.stream().noneMatch(dependent -> dependent.kind() == target.kind()))
                .forEach(target -> batch.answers().put(target, batch.api().write(target)));
    }
}
