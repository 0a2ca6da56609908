package io.steadyset.operator;

import io.steadyset.dependent.FinalizersDependent;
import io.steadyset.kube.Api;
import io.steadyset.kube.Writer;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.Resource;
import io.steadyset.model.Stored;
import java.util.List;

/** A watched namespace in which the operator has no role. If it is being deleted, the role has gone first, and our finalizers would keep it for ever. */
record EndedNamespace(Api api, String name) {

    boolean isEnded() {
        try {
            return api.get(Kind.NAMESPACE, "", name)
                    .map(found -> new Stored.Any(found).terminating())
                    .orElse(true);
        } catch (ApiError unknown) {
            return false;
        }
    }

    /** The namespace takes the sets, their pods and their claims along, so nothing is left to do for them. */
    void release() {
        if (!isEnded()) return;
        try {
            for (Kind kind : List.of(Kind.MIGRATION, Kind.CHANGE, Kind.STEADY_SET))
                api.listIfAllowed(kind, name).stream()
                        .filter(Stored::terminating)
                        .flatMap(resource ->
                                FinalizersDependent.writes(Resource.of(kind, resource.json()), true).stream())
                        .forEach(new Writer(api)::write);
        } catch (ApiError e) {
            if (!e.outdated() && !e.refused()) throw e;
        }
    }
}
