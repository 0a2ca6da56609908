package io.steadyset.operator;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.quarkus.runtime.annotations.RegisterForReflection;

/**
 * A resource as the informer holds it: metadata alone. One resource that an informer cannot
 * deserialize stops it for all, so the spec and the status are read in each resource's own reconcile.
 */
@JsonDeserialize(using = JsonDeserializer.None.class)
@JsonIgnoreProperties(ignoreUnknown = true)
@RegisterForReflection
public abstract class Handle implements HasMetadata, Namespaced {
    private ObjectMeta metadata = new ObjectMeta();

    @Override
    public ObjectMeta getMetadata() {
        return metadata;
    }

    @Override
    public void setMetadata(ObjectMeta metadata) {
        // Who owns which field is most of the metadata, and is not looked at here.
        metadata.getManagedFields().forEach(entry -> entry.setFieldsV1(null));
        this.metadata = metadata;
    }

    /** So that the SDK adds none, and passes on every deletion. The reconciler goes by the resource that it reads. */
    @Override
    public boolean hasFinalizer(String finalizer) {
        return true;
    }

    @Override
    public void setApiVersion(String version) {
        // The annotations fix it.
    }
}
