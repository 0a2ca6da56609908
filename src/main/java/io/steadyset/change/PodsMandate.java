package io.steadyset.change;

import io.steadyset.api.Options;
import io.steadyset.api.SetStatus;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Resource;
import io.steadyset.model.SetName;
import io.steadyset.set.plan.Mandate;
import io.steadyset.set.plan.ResourceMandate;
import io.steadyset.set.plan.WrittenSet;
import org.jspecify.annotations.Nullable;

/** What a StatefulSetChange asks of a set if it edits nothing, and only sees to the pods. */
interface PodsMandate extends ResourceMandate {
    ChangeMandate change();

    @Override
    default SetName set() {
        return change().set();
    }

    @Override
    default Resource resource() {
        return change().resource();
    }

    @Override
    default SetStatus status() {
        return change().status();
    }

    @Override
    default Options options() {
        return change().options();
    }

    @Override
    default WrittenSet written(@Nullable LiveSet live) {
        return change().written(live);
    }

    @Override
    default boolean isWholeSpec() {
        return false;
    }

    @Override
    default Mandate.ClaimScope claims(String claimTemplate) {
        return Mandate.ClaimScope.UNTOUCHED;
    }
}
