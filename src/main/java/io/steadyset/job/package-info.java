/** The operator's helper pods: how each Job is built, watched and deleted. */
@NullMarked
package io.steadyset.job;

import org.jspecify.annotations.NullMarked;
