package io.steadyset.migration;

import static java.util.Objects.requireNonNull;

import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.api.Peer;
import io.steadyset.job.JobWatch;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import io.steadyset.model.Write;
import io.steadyset.step.Next;
import java.time.Instant;
import java.util.List;

/**
 * Tells a sender and its receiver of each other. Each prints the certificate of a key that it has just made, and the kubelet passes an
 * annotation on to it. So no key is stored anywhere, and only someone who may edit the pods could step in between.
 */
final class Peers {
    private Peers() {}

    static boolean isIntroduced(JobWatch job) {
        return job.pod() != null
                && !requireNonNull(job.pod()).annotation(Keys.PEER).isEmpty();
    }

    /** Idle once both know. */
    static Next introduce(CopyJob job, List<JobWatch> both, Activity activity) {
        for (int index = 0; index < 2; index++) {
            if (isIntroduced(both.get(index))) continue;
            Pod other = requireNonNull(both.get(1 - index).pod());
            String certificate = job.latestOf(other).certificate;
            if (certificate.isEmpty() || other.address().isEmpty()) return await(job, other, activity);
            job.migration()
                    .step()
                    .write(Write.annotation(
                            Kind.POD,
                            requireNonNull(both.get(index).pod()),
                            Keys.PEER,
                            Json.text(new Peer(other.address(), certificate))));
        }
        return Next.IDLE;
    }

    private static Next await(CopyJob job, Pod pod, Activity activity) {
        Instant started = Instant.parse(pod.containerStatuses()
                .findFirst()
                .orElseThrow()
                .at("/state/running/startedAt")
                .asText(pod.created().toString()));
        return job.migration().now().isAfter(started.plusSeconds(60))
                ? job.migration()
                        .interrupted("the log of pod " + pod.name() + ", which has its certificate, cannot be read")
                : Next.polling(activity, "waiting for the certificate of " + pod.name(), 100);
    }
}
