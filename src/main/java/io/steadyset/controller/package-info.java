/** The reconciler, its dependent resources, and the reconcile that joins the planner to the state machines. */
@NullMarked
package io.steadyset.controller;

import org.jspecify.annotations.NullMarked;
