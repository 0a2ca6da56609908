package io.steadyset.operator;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.javaoperatorsdk.operator.processing.event.source.filter.OnUpdateFilter;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.steadyset.api.Keys;
import java.util.List;

/** Any edit starts a reconcile, an approval's annotation too, and so does a status that is restored. Our own status writes do not. */
@RegisterForReflection
public final class EditFilter implements OnUpdateFilter<Handle> {

    @Override
    public boolean accept(Handle now, Handle before) {
        return !editable(now.getMetadata()).equals(editable(before.getMetadata()));
    }

    private static List<Object> editable(ObjectMeta metadata) {
        return List.of(
                metadata.getUid(),
                metadata.getGeneration(),
                metadata.getLabels(),
                metadata.getAnnotations(),
                metadata.getFinalizers(),
                metadata.getManagedFields().stream()
                        .filter(entry -> "status".equals(entry.getSubresource())
                                && !Keys.FIELD_MANAGER.equals(entry.getManager()))
                        .map(entry -> entry.getManager() + entry.getTime())
                        .toList());
    }
}
