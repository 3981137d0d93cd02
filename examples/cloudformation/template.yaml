AWSTemplateFormatVersion: "2010-09-09"
Description: An ECS cluster that deploys in a new account, and any number of times in one account

Resources:
  EcsRole:
    Type: Custom::ServiceLinkedRole
    Properties:
      ServiceToken: !ImportValue ensure-slr-service-token
      ServiceTimeout: 320
      AWSServiceName: ecs.amazonaws.com

  Cluster:
    Type: AWS::ECS::Cluster
    DependsOn: EcsRole
    Properties:
      CapacityProviders: [FARGATE, FARGATE_SPOT]

Outputs:
  RoleName:
    Value: !Ref EcsRole
  RoleArn:
    Value: !GetAtt EcsRole.Arn
