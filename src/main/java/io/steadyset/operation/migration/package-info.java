/** Moves a set's claims to new volumes, one ordinal at a time. {@code docs/internals.md} has the protocol. */
@NullMarked
package io.steadyset.operation.migration;

import org.jspecify.annotations.NullMarked;
