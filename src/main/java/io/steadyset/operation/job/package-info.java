/** What the Jobs that mount a workload's claims have in common. */
@NullMarked
package io.steadyset.operation.job;

import org.jspecify.annotations.NullMarked;
