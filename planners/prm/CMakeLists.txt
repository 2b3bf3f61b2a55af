target_sources(clearway_planners_objects PRIVATE graph.c neighbours.c prm.c queue.c roadmap.c
               roadmap_edges.c roadmap_file.c roadmap_nodes.c roadmap_route.c sampler.c)
