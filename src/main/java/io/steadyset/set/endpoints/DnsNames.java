package io.steadyset.set.endpoints;

import io.steadyset.model.Names;
import io.steadyset.model.Pod;
import io.steadyset.model.Selector;
import java.util.List;

/** Says which DNS names the pods have that were created under another {@code serviceName}. */
public final class DnsNames {
    private DnsNames() {}

    /** @param renamed those pods; at least one */
    public static String of(List<Pod> renamed, String serviceName, Publisher.Result published) {
        Pod pod = renamed.get(0);
        String all = Names.few(renamed.stream().map(Pod::name).toList());
        if (serviceName.isEmpty()) return all + " keep their subdomain until they next restart.";
        String name = "<pod>." + serviceName;
        String state;
        if (!isServed(pod, serviceName, published))
            state = name + " does not resolve, since no Service " + serviceName + " selects them.";
        else if (published.refusal() != null)
            state = name + " does not resolve until then, since no EndpointSlice can be written (" + published.refusal()
                    + "). That takes the ClusterRole steadyset-endpointslices.";
        else state = name + " resolves already.";
        return all + " keep their old subdomain until they next restart. " + state + old(pod, published);
    }

    private static String old(Pod pod, Publisher.Result published) {
        if (pod.subdomain().isEmpty()) return "";
        return " <pod>." + pod.subdomain()
                + (isServed(pod, pod.subdomain(), published)
                        ? " resolves until then."
                        : " does not resolve, since no Service of that name selects them.");
    }

    private static boolean isServed(Pod pod, String name, Publisher.Result published) {
        return published.services().stream()
                .anyMatch(service -> service.name().equals(name) && Selector.serves(service, pod.labels()));
    }
}
