AWSTemplateFormatVersion: "2010-09-09"
Description: An ECS cluster that deploys in a new account, and any number of times in one account

# This line adds the role that ECS needs. Run "slr install" once in the region first.
Transform: EnsureServiceLinkedRoles

Resources:
  Cluster:
    Type: AWS::ECS::Cluster
    Properties:
      CapacityProviders: [FARGATE, FARGATE_SPOT]
