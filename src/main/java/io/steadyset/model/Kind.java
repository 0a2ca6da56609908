package io.steadyset.model;

import io.steadyset.api.Keys;
import java.util.List;

/** The kinds that the operator touches, and where the API server keeps them. */
public enum Kind {
    STEADY_SET("apis/" + Keys.API_VERSION, "steadysets"),
    CHANGE("apis/" + Keys.API_VERSION, "statefulsetchanges"),
    MIGRATION("apis/" + Keys.API_VERSION, "volumemigrations"),
    AUTOSCALER("apis/" + Keys.API_VERSION, "volumeautoscalers"),
    POLICY("apis/" + Keys.API_VERSION, "statefulsetpolicies"),
    NODE("api/v1", "nodes"),
    VOLUME("api/v1", "persistentvolumes"),
    JOB("apis/batch/v1", "jobs"),
    SECRET("api/v1", "secrets"),
    ACCOUNT("api/v1", "serviceaccounts"),
    CSV("apis/operators.coreos.com/v1alpha1", "clusterserviceversions"),
    WEBHOOK("apis/admissionregistration.k8s.io/v1", "mutatingwebhookconfigurations"),
    ADMISSION_POLICY("apis/admissionregistration.k8s.io/v1", "validatingadmissionpolicies"),
    ADMISSION_BINDING("apis/admissionregistration.k8s.io/v1", "validatingadmissionpolicybindings"),
    STATEFUL_SET("apis/apps/v1", "statefulsets"),
    REVISION("apis/apps/v1", "controllerrevisions"),
    POD("api/v1", "pods"),
    CLAIM("api/v1", "persistentvolumeclaims"),
    SERVICE("api/v1", "services"),
    ENDPOINT_SLICE("apis/discovery.k8s.io/v1", "endpointslices"),
    QUOTA("api/v1", "resourcequotas"),
    LIMIT_RANGE("api/v1", "limitranges"),
    EVENT("api/v1", "events"),
    CONFIG_MAP("api/v1", "configmaps"),
    BUDGET("apis/policy/v1", "poddisruptionbudgets"),
    NETWORK_POLICY("apis/networking.k8s.io/v1", "networkpolicies"),
    NAMESPACE("api/v1", "namespaces"),
    STORAGE_CLASS("apis/storage.k8s.io/v1", "storageclasses"),
    CSI_DRIVER("apis/storage.k8s.io/v1", "csidrivers"),
    DEPLOYMENT("apis/apps/v1", "deployments"),
    CLUSTER_ROLE("apis/rbac.authorization.k8s.io/v1", "clusterroles"),
    CLUSTER_ROLE_BINDING("apis/rbac.authorization.k8s.io/v1", "clusterrolebindings"),
    CRD("apis/apiextensions.k8s.io/v1", "customresourcedefinitions");

    /** The kinds that this project defines, in the order in which an uninstall removes them. */
    public static final List<Kind> OURS = List.of(MIGRATION, POLICY, CHANGE, AUTOSCALER, STEADY_SET);

    private final String root;
    private final String plural;

    Kind(String root, String plural) {
        this.root = root;
        this.plural = plural;
    }

    /** @param namespace empty for a cluster-wide kind, or for all namespaces */
    public String path(String namespace) {
        return root + (namespace.isEmpty() ? "" : "/namespaces/" + Names.encode(namespace)) + "/" + plural;
    }

    public String path(String namespace, String name) {
        return path(namespace) + "/" + Names.encode(name);
    }

    /** The name of one of our own kinds, or of a StatefulSet. */
    public String title() {
        return switch (this) {
            case CHANGE -> "StatefulSetChange";
            case MIGRATION -> "VolumeMigration";
            case AUTOSCALER -> "VolumeAutoscaler";
            case POLICY -> "StatefulSetPolicy";
            case STATEFUL_SET -> "StatefulSet";
            default -> "SteadySet";
        };
    }

    /** Empty for the core group. */
    public String group() {
        return root.startsWith("apis/") ? root.substring("apis/".length(), root.lastIndexOf('/')) : "";
    }

    public String plural() {
        return plural;
    }

    public String path(Stored object) {
        return path(object.namespace(), object.name());
    }
}
